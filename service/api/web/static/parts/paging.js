import { actionButton } from "./forms.js";

/** A list that grows a page at a time. `page(after)` fetches one. */
export async function growingList(page, redraw) {
  let { nodes, pageInfo } = await page(null);
  async function more() {
    const next = await page(pageInfo.endCursor);
    [nodes, pageInfo] = [[...nodes, ...next.nodes], next.pageInfo];
    redraw();
  }
  return {
    nodes: () => nodes,
    moreButton: () => pageInfo.hasNextPage && actionButton("small", more, "Show more"),
  };
}
