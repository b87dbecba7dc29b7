import { chosenUser, current, go } from "../../address.js";
import { api, isAdmin, userPath } from "../../api.js";
import { fill, h } from "../../ui/dom.js";
import { pageHead, sectioned, userName } from "../../ui/parts.js";
import { userPicker } from "../../ui/user-picker.js";
import { namedUser } from "../choosing-user.js";
import { browseSection } from "./browse.js";
import { duplicatesSection } from "./duplicates.js";
import { rulesSection } from "./rules.js";
import { vocabularySection } from "./vocabulary.js";

const SECTIONS = {
  browse: { title: "Browse", draw: browseSection },
  rules: { title: "Rules", draw: rulesSection },
  duplicates: { title: "Duplicates", draw: duplicatesSection },
  vocabulary: { title: "Vocabulary", draw: vocabularySection, allowed: isAdmin },
};

function scope(user) {
  const text = h("span", "The tags of public posts.");
  const describe = ({ posts, private_posts: hidden }) => {
    if (hidden) fill(text, "The tags of public posts, and of this user's private ones.");
    else text.append(" “", userName(user), `” has no ${posts ? "private " : ""}posts.`);
  };
  // The sections report an outage.
  if (user) api.get(userPath(user, "/profile")).then(describe, () => {});
  return text;
}

export function tagsPage(choices, section) {
  const user = namedUser(choices);
  function view(chosen) {
    chosenUser.set(chosen);
    go(current().page, { ...current().choices, user: chosen });
  }
  return [
    pageHead("Tags", scope(user), userPicker("As seen by", user, "Everybody", view)),
    sectioned("tags", SECTIONS, section, { ...choices, user }),
  ];
}
