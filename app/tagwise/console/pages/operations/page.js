import { pageHead, sectioned } from "../../ui/parts.js";
import { importSection } from "./import.js";
import { keysSection } from "./keys.js";
import { overviewSection } from "./overview.js";

const SECTIONS = {
  overview: { title: "Overview", draw: overviewSection },
  import: { title: "Import", draw: importSection },
  keys: { title: "Keys", draw: keysSection },
};

export function operationsPage(choices, section) {
  return [
    pageHead("Operations", "The data, the model that serves it, and who may ask."),
    sectioned("operations", SECTIONS, section, choices),
  ];
}
