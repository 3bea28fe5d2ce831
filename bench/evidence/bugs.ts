// One-token slips, made from the tokens alone. Many are of kinds that the gate's own mutants are not.
import { parse } from "@babel/parser";

export interface Bug {
  readonly text: string;
  readonly line: number;
  readonly from: string;
  readonly to: string;
}

const SLIPS = new Map(
  "<:<= <=:< >:>= >=:> ===:!== !==:=== +:- -:+ *:+ /:* &&:|| ||:&& ??:|| !: true:false false:true min:max max:min floor:round round:floor some:every every:some await:void toUpperCase:toLowerCase"
    .split(" ")
    .map((pair) => pair.split(":") as [string, string]),
);

export function bugsIn(source: string): Bug[] {
  const file = parse(source, { sourceType: "module", plugins: ["typescript"], tokens: true });
  const start = file.program.body.find(({ type }) => type !== "ImportDeclaration")?.start ?? 0;
  const tokens = (file.tokens as { start: number; end: number; loc: { start: { line: number } } }[])
    .filter((token) => token.start >= start)
    .map((token) => ({ ...token, text: source.slice(token.start, token.end) }));
  const members = tokens.filter(
    (_, at) => tokens[at - 1]?.text === "." && tokens[at + 1]?.text !== "(",
  );
  return tokens.flatMap((token) => {
    const { text, loc } = token;
    const number = /^\d/.test(text) ? Number(text.replaceAll("_", "")) : NaN;
    const others = [
      SLIPS.get(text),
      ...(Number.isNaN(number) ? [] : [number + 1, number * 10].map(String)),
      // The wrong field: the next one that the cell reads.
      members.includes(token)
        ? members
            .slice(members.indexOf(token))
            .concat(members)
            .find((other) => other.text !== text)?.text
        : undefined,
    ];
    return others
      .filter((to): to is string => to !== undefined && to !== text)
      .map((to) => ({
        text: source.slice(0, token.start) + to + source.slice(token.end),
        line: loc.start.line,
        from: text,
        to,
      }));
  });
}
