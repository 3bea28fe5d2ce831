// The bundler gives these files as text.
declare module "*.svg" {
  const text: string;
  export default text;
}

declare module "elkjs/lib/elk-worker.min.js" {
  const text: string;
  export default text;
}
