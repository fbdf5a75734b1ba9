// Finds out from the schema what a game's table holds.

import { ask } from "../../api/requests.js";

const DEEPEST = 5;
const TYPE = `query($name: String!) { __type(name: $name) {
  possibleTypes { name }
  fields { name type { ...named ofType { ...named ofType { ...named ofType { ...named ofType {
    ...named ofType { ...named ofType { ...named ofType { ...named } } } } } } } } } } }
  fragment named on __Type { kind name }`;

const innermost = (type) => (type.ofType ? innermost(type.ofType) : type);

async function selection(name, depth) {
  const { __type: type } = await ask(TYPE, { name });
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

/** A selection of every field of the type. */
export const tableFields = (typeName) => fragmentOn(typeName, 1);
