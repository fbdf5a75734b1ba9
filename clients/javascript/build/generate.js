// Writes generated/ from the published schema: the types, and the selections that fill them.
// `npm pack` runs it, so neither can go stale.

import fs from "node:fs";

import * as graphql from "graphql";

const { getNamedType, isEnumType, isInputObjectType, isInterfaceType, isLeafType, isObjectType } =
  graphql;

const SCALARS = {
  ID: "string",
  String: "string",
  DateTime: "string",
  Int: "number",
  Float: "number",
  Boolean: "boolean",
};

const schemaFile = new URL("../../../openapi/schema.graphql", import.meta.url);
const schema = graphql.buildSchema(fs.readFileSync(schemaFile, "utf8"));
const types = Object.values(schema.getTypeMap()).filter(({ name }) => !name.startsWith("__"));
const fieldsOf = (type) => Object.values(type.getFields());
const kindsOf = (name) => schema.getPossibleTypes(schema.getType(name));
const union = (names) => names.join(" | ") || "never";

const games = kindsOf("Edition").map(({ name }) => name.replace(/Edition$/, ""));
const gameOf = (type) => games.find((game) => type.name.startsWith(game));
const ownKinds = (name, game) => kindsOf(name).filter((type) => gameOf(type) === game);

const commands = fieldsOf(schema.getMutationType()).flatMap(({ name, args, type }) => {
  const input = args.find((argument) => argument.name === "input");
  return input ? [[name, getNamedType(input.type).name, getNamedType(type).name]] : [];
});

function selection(fields) {
  const select = ({ name, type }) =>
    isLeafType(getNamedType(type))
      ? name
      : `${name} { ${selection(fieldsOf(getNamedType(type)))} }`;
  return fields.map(select).join(" ");
}

/** The fields that each of a game's kinds of table, move or effect adds to the interface. */
function fragments(interfaceName, game) {
  const shared = schema.getType(interfaceName).getFields();
  return ownKinds(interfaceName, game)
    .map((type) => [type.name, selection(fieldsOf(type).filter(({ name }) => !shared[name]))])
    .flatMap(([name, fields]) => (fields ? `... on ${name} { ${fields} }` : []))
    .join(" ");
}

function typeOf(type, isNullable = true) {
  if (graphql.isNonNullType(type)) return typeOf(type.ofType, false);
  const named = graphql.isScalarType(type) ? (SCALARS[type.name] ?? "unknown") : type.name;
  return (
    (graphql.isListType(type) ? `Array<${typeOf(type.ofType)}>` : named) +
    (isNullable ? " | null" : "")
  );
}

const comment = ({ description }, indent = "") =>
  description
    ? `${indent}/** ${description.replaceAll("*/", "*\\/").replace(/\s+/g, " ")} */\n`
    : "";

function declaration(type) {
  if (isEnumType(type))
    return `type ${type.name} = ${union(type.getValues().map(({ name }) => `"${name}"`))};`;
  if (isInterfaceType(type))
    return `type ${type.name} = ${union(kindsOf(type.name).map(({ name }) => name))};`;
  const isOptional = (field) => isInputObjectType(type) && !graphql.isRequiredInputField(field);
  const lines = fieldsOf(type).map(
    (field) =>
      `${comment(field, "  ")}  ${field.name}${isOptional(field) ? "?" : ""}: ${typeOf(field.type)};\n`,
  );
  const tag =
    isObjectType(type) && type.getInterfaces().length > 0 ? `  __typename: "${type.name}";\n` : "";
  return `interface ${type.name} {\n${tag}${lines.join("")}}`;
}

function gameDeclaration(game) {
  const kinds = (name, owner) => ownKinds(name, owner).map((type) => type.name);
  return `export interface ${game}Types {
  table: ${union(kinds("Table", game))};
  move: ${union(kinds("Move", game))};
  effect: ${union([...kinds("Effect", game), ...kinds("Effect", undefined)])};
}`;
}

const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
const declared = types.filter((type) => !graphql.isScalarType(type) && !roots.includes(type));
const gameId = (game) => game.replace(/(?<=.)[A-Z]/g, "-$&").toLowerCase();
const declarations = [
  ...declared.map((type) => `${comment(type)}export ${declaration(type)}`),
  ...games.map(gameDeclaration),
  `export interface Games {\n${games.map((game) => `  "${gameId(game)}": ${game}Types;\n`).join("")}}`,
  `export interface Commands {\n${commands.map(([name, input]) => `  ${name}: ${input};\n`).join("")}}`,
];

const gameFields = (game) => ({
  table: fragments("Table", game),
  move: fragments("Move", game),
  effect: fragments("Effect", game),
});
const constants = {
  GAME_FIELDS: Object.fromEntries(games.map((game) => [`${game}Edition`, gameFields(game)])),
  PLATFORM_EFFECT_FIELDS: fragments("Effect", undefined),
  COMMANDS: Object.fromEntries(commands.map(([name, ...signature]) => [name, signature])),
};

const folder = new URL("../generated/", import.meta.url);
const write = (name, parts) =>
  fs.writeFileSync(
    new URL(name, folder),
    `// Generated from the schema by build/generate.js.\n\n${parts.join("\n\n")}\n`,
  );
fs.mkdirSync(folder, { recursive: true });
write("schema.d.ts", declarations);
write(
  "selections.js",
  Object.entries(constants).map(
    ([name, value]) => `export const ${name} = ${JSON.stringify(value, null, 2)};`,
  ),
);
