import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { quickFixesIn, resolveFix } from "../../src/lsp/quick-fixes.js";
import { editorWith } from "./editor.js";
const files = Object.fromEntries(execSync("git ls-files",{cwd:"examples/orders"}).toString().trim().split("\n").map(f=>[f,readFileSync("examples/orders/"+f,"utf8")]));
const P="workflows/place-order.yaml",R="workflows/return-order.yaml",T="contracts/types.yaml",S="contracts/shared.yaml",F="fragments/refund.yaml";
const slips=[
[P,"output: { tracking: string }","output: { trakcing: string }"],
[P,"total: Cents; tracking: string","total: Cents; trakcing: string"],
[P,"total: Cents; tracking: string","total: Cents; tracking: int"],
[P,"    card: string","    crad: string"],
[P,"coupon?: string }","cupon?: string }"],
[P,"paid: { payment-id","piad: { payment-id"],
[P,"paid: book-payment","piad: book-payment"],
[P,"  record:\n","  recrod:\n"],
[P,"ship: record","ship: recrod"],
[P,"  ship: record\n",""],
[P,"risky: flag, ",""],
[P,"risky: data","riksy: data"],
[P,"data.risk >=","data.rsik >="],
[P,"output: { risk: int","output: { rsik: int"],
[P,"requires: [carrier]","requires: [carier]"],
[P,"uses: [money/share]","uses: [money/shar]"],
[P,"send: mail/send","send: mail/sned"],
[S,"id: mail/send","id: mail/sned"],
[T,"  Message:","  Mesage:"],
[P,"message: Message","message: Mesage"],
[T,"  mug:","  mgu:"],
[T,"payment-id: string, amount","payment-id: string, amuont"],
[P,"Payment: { order-id: string, payment-id","Payment: { order-id: string, paymnet-id"],
[P,"payment-id: string, total: Cents }","payment-id: int, total: Cents }"],
[P,"ship-to: Country }, output: { tracking","ship-to: int }, output: { tracking"],
[P,"items: Array<Line> }","items: 'Array<{ sku: int }>' }"],
[P,"items: Array<Line> }","items: 'Array<{ suk: string }>' }"],
[P,`'"out-of-stock"'`,`'"out-of-stok"'`],
[P,"output.discount <=","output.discuont <="],
[P,"applied: { discount","applied: { discuont"],
[P,"{ subtotal: 1100","{ subtotl: 1100"],
[P,"transition: applied","transition: aplied"],
[P,'Pick<Customer, "member">','Pick<Customer, "membr">'],
[P,"exits: { settled","exits: { setled"],
[F,"exits: [settled]","exits: [setled]"],
[F,"output: { refund-id: string }","output: { refund-id?: string }"],
[R,"data.refund.amount","data.refund.amuont"],
[R,"late: decline }","}"],
[R,"large: approve, ",""],
[R,"on-error","on-eror"],
[P,"on-error: give-up-payment","on-error: give-up-paymnt"],
[P,"output: { status: '\"placed\" |","output: { stauts: '\"placed\" |"],
[P,"of: lines","of: liens"],
[P,"as: line,","as: lien,"],
[P,"cells: [tax, shipping","cells: [txa, shipping"],
[P,"coupon: TEN }\n    output: { status: placed, discount","coupon: TEN }\n    output: { status: placed, discuont"],
[T,"resources.ts#Country","resources.ts#Contry"],
];
const only=process.env.ONLY?.split(",").map(Number);
it("x", () => {
 const e=editorWith(files); e.open.learnFacts();
 const sum=()=>{const c={};for(const k of e.findings())c[k]=(c[k]??0)+1;return JSON.stringify(c)};
 console.log(sum());
 slips.forEach(([f,a,b],i)=>{ if(only&&!only.includes(i))return;
  if(!files[f].includes(a)) return console.log("NO",a);
  const bad=files[f].replace(a,b);
  e.type(f,bad); console.log(`#${i} ${JSON.stringify(b||"-"+a)}`,sum());
  const seen=new Set();
  for(const fi of e.open.analyze().findings){ if(seen.has(fi.code))continue; seen.add(fi.code);
   const t=Date.now(); const acts=quickFixesIn(e.file(fi.file),fi.range).filter(a=>a.diagnostics[0].code===fi.code); const ms=Date.now()-t;
   console.log("  ",fi.code,ms+"ms", acts.length?"":fi.message.slice(0,150));
   for(const a of acts){ if(a.command||!(a.isPreferred||fi.code.startsWith("type-")||/required/.test(a.title))){console.log("      ",a.title);continue}
    const ed=resolveFix(e.file(fi.file),a).edit; const touched=Object.keys(ed.changes).map(u=>u.slice(u.indexOf(e.root)+e.root.length+1)); e.apply(ed);
    console.log("    ",a.isPreferred?"*":" ",a.title,"=>",sum(), touched.every(t=>e.text(t)===files[t])?"restored":touched.filter(t=>e.text(t)!==files[t]).join());
    if(process.env.D)for(const t of touched.slice(0,3)){const o=files[t].split("\n");console.log(t,e.text(t).split("\n").filter(l=>!o.includes(l)))}
    for(const t of touched)e.type(t,files[t]); e.type(f,bad);}
  }
  e.type(f,files[f]);
 });
}).timeout(600000);
