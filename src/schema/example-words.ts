/** Believable values for a key, by the words in its name. The first row that matches is used. */
type Table<T> = readonly (readonly [RegExp, readonly T[]])[];

const TEXTS: Table<string> = [
  [/\be ?mail\b/, ["sam@example.com", "kim@example.org", "noor@example.net"]],
  [/\b(url|uri|link|href|website|avatar)$/, ["https://example.com/a", "https://example.org/b"]],
  [/\b(token|secret|session|key)$/, ["tok_8f3a2c91", "tok_5d07be46", "tok_c41e9a70"]],
  [/\bpassword$/, ["correct-horse-7", "blue-kettle-42"]],
  [/\b(at|time|timestamp)$/, ["2024-03-14T09:30:00.000Z", "2025-11-02T17:05:00.000Z"]],
  [/\b(date|day|on|birthday)$/, ["2024-03-14", "2025-11-02"]],
  [/\b(username|login|handle|user)$/, ["sam", "kim", "noor"]],
  [/\b(product|item) name$/, ["Desk lamp", "Notebook", "Water bottle"]],
  [/\b(name|author|customer|owner)$/, ["Sam", "Kim", "Noor"]],
  [/\bphone\b/, ["+1-202-555-0143", "+1-202-555-0178"]],
  [/\b(html|page)$/, ["<h1>Welcome</h1>", "<p>Thank you.</p>"]],
  [/\b(error|reason)( message)?$/, ["The request has expired.", "Nothing was found."]],
  [/\b(message|text|body|note|comment|description|summary)$/, ["Thanks for your order.", "Hello"]],
  [/\b(title|subject|label|greeting)$/, ["Welcome back", "Your order"]],
  [/\b(coupon|voucher|promo)\b/, ["SPRING10", "WELCOME5"]],
  [/\b(zip|postcode|postal code)$/, ["94103", "10001"]],
  [/\bcurrency\b/, ["USD", "EUR"]],
  [/\bcountry\b/, ["US", "DE"]],
  [/\b(code|pin|otp)$/, ["482913", "730265"]],
  [/\bcard\b/, ["4242424242424242", "5555555555554444"]],
  [/\bsku$/, ["LAMP-01", "BOOK-17"]],
  [/\bcity$/, ["Lisbon", "Osaka"]],
  [/\b(address|street)$/, ["12 Harbour Road", "7 Mill Lane"]],
  [/\bstate$/, ["CA", "NY"]],
  [/\b(locale|language)$/, ["en-US", "de-DE"]],
  [/\bmethod$/, ["GET", "POST"]],
  [/\b(path|route)$/, ["/home", "/orders/42"]],
  [/\bstatus$/, ["active", "pending"]],
  [/\brole$/, ["member", "admin"]],
  [/\b(kind|type|category|tag|tier)$/, ["standard", "premium", "trial"]],
];

const KEYWORDS: Table<string> = [
  [/\b(error|reason)\b/, ["not-found", "invalid-request"]],
  [/\b(status|state)$/, ["active", "pending"]],
  [/\brole$/, ["member", "admin"]],
  [/(?:)/, ["standard", "premium"]],
];

const NUMBERS: Table<number> = [
  [/\berror (status|code)$/, [404, 401, 500]],
  [/\bstatus( code)?$/, [200, 404, 500]],
  [/\bage$/, [34, 19, 67]],
  [/\byear$/, [2024, 1999]],
  [/\b(rate|ratio|score|share)$/, [0.2, 0.075, 0.9]],
  [/\b(cents|points|ms)$/, [1250, 300, 9900]],
  [/\b(tax|fee|shipping|discount)\b/, [4.5, 12.25, 0.99]],
  [/\b(price|amount|total|subtotal|cost|balance|credit|refund)\b/, [49.9, 120, 7.25]],
  [/\bid$/, [1042, 2077, 3318]],
  [/(?:)/, [3, 12, 1, 40]],
];

const DICTIONARIES: Table<Record<string, string>> = [
  [
    /\bheaders$/,
    [{ accept: "text/html", host: "example.com" }, { "content-type": "text/plain" }, {}],
  ],
  [/\bcookies$/, [{ session: "tok_8f3a2c91" }, { theme: "dark" }, {}]],
  [/\b(query|params)$/, [{ page: "2" }, { q: "desk lamp", sort: "price" }, {}]],
];

export function dictionariesFor(key: string): readonly Record<string, string>[] {
  return lookUp(DICTIONARIES, wordsOf(key)) ?? [];
}

export function textsFor(key: string): readonly string[] {
  const words = wordsOf(key);
  const owner = /^(.*?) ?\bid$/.exec(words)?.[1];
  if (owner !== undefined) {
    return [1042, 2077, 3318].map((serial) => `${owner.replaceAll(" ", "-") || "id"}-${serial}`);
  }
  return lookUp(TEXTS, words) ?? ["first", "second"].map((which) => `${which} ${words}`.trim());
}

export function keywordsFor(key: string): readonly string[] {
  return lookUp(KEYWORDS, wordsOf(key)) ?? [];
}

export function numbersFor(key: string): readonly number[] {
  return lookUp(NUMBERS, wordsOf(key)) ?? [];
}

function lookUp<T>(table: Table<T>, words: string): readonly T[] | undefined {
  return table.find(([pattern]) => pattern.test(words))?.[1];
}

function wordsOf(key: string): string {
  const spaced = key.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return (spaced.match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
}
