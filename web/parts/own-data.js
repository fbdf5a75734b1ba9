import { ask } from "../api/requests.js";
import { actionButton } from "./forms.js";
import { download } from "./messages.js";

async function saveData() {
  download("my-fairtable-data.json", (await ask("{ myData }")).myData, "application/json");
}

export const saveDataButton = () => actionButton("", saveData, "Download my data");
