// Finds out from the schema what a game's types hold.

import { ask } from "../../api/requests.js";

const DEEPEST = 5;
const TYPE = `query($name: String!) { __type(name: $name) {
  possibleTypes { name }
  fields { name description type { ...named ofType { ...named ofType { ...named ofType { ...named
    ofType { ...named ofType { ...named ofType { ...named ofType { ...named } } } } } } } } } } }
  fragment named on __Type { kind name }`;

const asked = new Map();
const known = new Map();

const innermost = (type) => (type.ofType ? innermost(type.ofType) : type);

function typeNamed(name) {
  if (!asked.has(name)) {
    const answer = ask(TYPE, { name }).then(({ __type }) => known.set(name, __type).get(name));
    answer.catch(() => asked.delete(name));
    asked.set(name, answer);
  }
  return asked.get(name);
}

async function selection(name, depth) {
  const type = await typeNamed(name);
  const parts = type.fields
    ? type.fields.map(async (field) => {
        const { kind, name } = innermost(field.type);
        if (kind === "SCALAR" || kind === "ENUM") return field.name;
        return name && depth < DEEPEST
          ? `${field.name} { ${await selection(name, depth + 1)} }`
          : "";
      })
    : type.possibleTypes.map((member) => fragmentOn(member.name, depth));
  return ["__typename", ...(await Promise.all(parts))].join(" ");
}

const fragmentOn = async (name, depth) => `... on ${name} { ${await selection(name, depth)} }`;

/** A selection of every field of each type. */
export const everyField = async (...typeNames) =>
  (await Promise.all(typeNames.map((name) => fragmentOn(name, 1)))).join(" ");

/** What the schema says of a field of a value that `everyField` selected. */
export function aboutField({ __typename }, name) {
  const { description, type } = known.get(__typename).fields.find((each) => each.name === name);
  return { name, description: description ?? "", isEnum: innermost(type).kind === "ENUM" };
}
