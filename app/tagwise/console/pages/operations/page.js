import { managesSites } from "../../api.js";
import { pageHead, sectioned } from "../../ui/parts.js";
import { connectorsSection } from "./connectors.js";
import { importSection } from "./import.js";
import { keysSection } from "./keys.js";
import { overviewSection } from "./overview.js";
import { sitesSection } from "./sites.js";

const SECTIONS = {
  overview: { title: "Overview", draw: overviewSection },
  import: { title: "Import", draw: importSection },
  connectors: { title: "Connectors", draw: connectorsSection },
  keys: { title: "Keys", draw: keysSection },
  sites: { title: "Sites", draw: sitesSection, allowed: managesSites },
};

export function operationsPage(choices, section) {
  return [
    pageHead("Operations", "The data, the model that serves it, and who may ask."),
    sectioned("operations", SECTIONS, section, choices),
  ];
}
