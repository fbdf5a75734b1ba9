import { actionButton } from "./forms.js";

/** A list that grows a page at a time. `page(after)` fetches one. */
export async function growingList(page, redraw) {
  let { nodes, pageInfo } = await page(null);
  let pages = 1;

  /** Reads it from the top, since rows may have come or gone. */
  async function refresh() {
    const wanted = pages;
    let latest = await page(null);
    const all = [...latest.nodes];
    for (let read = 1; read < wanted && latest.pageInfo.hasNextPage; read++) {
      latest = await page(latest.pageInfo.endCursor);
      all.push(...latest.nodes);
    }
    if (wanted !== pages) return;
    [nodes, pageInfo] = [all, latest.pageInfo];
    redraw();
  }

  async function more() {
    const next = await page(pageInfo.endCursor);
    [nodes, pageInfo] = [[...nodes, ...next.nodes], next.pageInfo];
    pages++;
    redraw();
  }

  return {
    nodes: () => nodes,
    refresh,
    moreButton: () => pageInfo.hasNextPage && actionButton("small", more, "Show more"),
  };
}
