// Bare HTTP on connections that stay open, which costs less of the shared cores than `fetch`.
import { Agent, request } from "node:http";

const agent = new Agent({ keepAlive: true, maxFreeSockets: 4096 });

function send({ url, token }, path, method, headers, onReply) {
  const authorization = token ? { authorization: `Bearer ${token}` } : {};
  const options = { method, agent, headers: { ...authorization, ...headers } };
  return request(url + path, options, (reply) => onReply(reply.setEncoding("utf8")));
}

const answerTo = (client, path, method, headers, body) =>
  new Promise((answered, failed) => {
    const sent = send(client, path, method, headers, (reply) => {
      let text = "";
      reply.on("data", (chunk) => (text += chunk)).on("end", () => answered(text));
    });
    // The server may close an idle connection just as it is used again.
    const again = () => answered(answerTo(client, path, method, headers, body));
    sent.on("error", (error) => (sent.reusedSocket ? again() : failed(error))).end(body);
  });

export const get = (client, path) => answerTo(client, path, "GET");

export const postForText = (client, path, body, headers) =>
  answerTo(client, path, "POST", { "content-type": "application/json", ...headers }, JSON.stringify(body));

export const post = async (...given) => JSON.parse(await postForText(...given));

export function openEvents(client, path, onUpdate) {
  let unread = "";
  const onData = (chunk) => {
    const events = (unread + chunk).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      if (event.startsWith("event: problem")) throw new Error(event);
      if (event.startsWith("event: update")) onUpdate(JSON.parse(event.slice(event.indexOf("data: ") + 6)));
    }
  };
  send(client, path, "GET", {}, (reply) => reply.on("data", onData)).end();
}
