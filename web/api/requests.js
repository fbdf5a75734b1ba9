import { client } from "./client.js";

export const ask = (query, variables) => client.request(query, variables);

/** The server's time, for a device whose own clock is wrong. */
export const now = () => client.now();

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** Every node of a list. `page(after)` fetches one page. */
export async function everyNode(page) {
  const nodes = [];
  for (let after = null; ; ) {
    const { nodes: more, pageInfo } = await page(after);
    nodes.push(...more);
    if (!pageInfo.hasNextPage) return nodes;
    after = pageInfo.endCursor;
  }
}
