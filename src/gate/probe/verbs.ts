// What a method's name says that it does.

const words = (list: string): RegExp => new RegExp(`^(${list.replaceAll(" ", "|")})(?![a-z])`);
const READS = words(
  "get find list read load fetch has is can count select lookup search exists check",
);
const WRITES = words(
  "set put add insert update upsert delete remove drop clear save store create write append push " +
    "send post publish emit notify enqueue schedule record mark increment decrement issue grant revoke " +
    "charge capture debit credit pay refund transfer book reserve release claim cancel commit",
);

/** By the last link of a method such as "db.stock.update". */
function isNamed(verbs: RegExp, method: string): boolean {
  return verbs.test(method.slice(method.lastIndexOf(".") + 1));
}

export function isNamedRead(method: string): boolean {
  return isNamed(READS, method);
}

/**
 * True where the method is named for a write, or goes on from one that is. Only a link that was
 * `called` is a verb: in `db.post.findMany`, "post" is a table.
 */
export function isNamedWrite(method: string, called: readonly { method: string }[]): boolean {
  for (let end = method.length; end > 0; end = method.lastIndexOf(".", end - 1)) {
    const link = method.slice(0, end);
    if (isNamed(WRITES, link) && (link === method || called.some((it) => it.method === link)))
      return true;
  }
  return false;
}
