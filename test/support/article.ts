/** A workflow with the exits `found` and `missing`, and one that uses it. */
export const ARTICLE = {
  "workflows/article.yaml": `schema:
  input: { slug: string }
  output:
    per-transition:
      found: { article: { title: string } }
      missing: { reason: string }
cells:
  start:
    id: articles/find
    requires: [db, user]
    schema:
      input: { slug: string }
      output:
        per-transition:
          hit: { article: { title: string, draft: boolean } }
          none: { reason: string }
edges:
  start: { hit: end/found, none: end/missing }
`,
  "workflows/page.yaml": `cells:
  start: article
  show: { id: page/show, schema: { input: { article: { title: string } }, output: { html: string } } }
  shrug: { id: page/shrug, schema: { input: { reason: string }, output: { html: string } } }
edges:
  start: { found: show, missing: shrug, failure: error }
  show: end
  shrug: end
`,
};

export const ARTICLE_CELLS = {
  "articles/find": async ({ db, user }, { slug }) => {
    const article = await db.find(slug);
    return article
      ? { article, "mycelium/transition": "hit" }
      : { reason: `Nothing for ${user.name}`, "mycelium/transition": "none" };
  },
  "page/show": (_, { article }) => ({ html: article.title }),
  "page/shrug": (_, { reason }) => ({ html: reason }),
};
