import { current, go } from "../../address.js";
import { session } from "../../api.js";
import { pageHead, sectioned } from "../../ui/parts.js";
import { userPicker } from "../../ui/user-picker.js";
import { browseSection } from "./browse.js";
import { duplicatesSection } from "./duplicates.js";
import { rulesSection } from "./rules.js";

const SECTIONS = {
  browse: { title: "Browse", draw: browseSection },
  rules: { title: "Rules", draw: rulesSection },
  duplicates: { title: "Duplicates", draw: duplicatesSection },
};

export function tagsPage(choices, section) {
  const user = session.key.user ?? choices.user;
  const view = (chosen) => go(current().page, { ...current().choices, user: chosen });
  const text = user
    ? "The vocabulary of public posts, and of this user's private ones."
    : "The vocabulary of public posts.";
  return [
    pageHead("Tags", text, userPicker("As seen by", user, "Everybody", view)),
    sectioned("tags", SECTIONS, section, { ...choices, user }),
  ];
}
