import { actionButton } from "../../parts/forms.js";

/** A list that can grow by a page, and be read afresh as far as it has grown. */
export async function freshList(page, redraw) {
  let [pages, nodes, hasMore] = [1, [], false];
  async function read() {
    const found = [];
    let pageInfo = { hasNextPage: true, endCursor: null };
    for (let count = 0; pageInfo.hasNextPage && (count < pages || found.length === 0); count++) {
      const next = await page(pageInfo.endCursor);
      found.push(...next.nodes);
      pageInfo = next.pageInfo;
    }
    [nodes, hasMore] = [found, pageInfo.hasNextPage];
  }
  const refresh = () => read().then(redraw);
  function more() {
    pages++;
    return refresh();
  }
  await read();
  return {
    nodes: () => nodes,
    refresh,
    moreButton: () => hasMore && actionButton("small", more, "Show more"),
  };
}
