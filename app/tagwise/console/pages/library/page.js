// One user's posts: finding and editing them, and tagging those that have no tags.

import { sectioned } from "../../ui/parts.js";
import { userPage } from "../choosing-user.js";
import { reviewSection } from "./review.js";
import { searchSection } from "./search.js";

const SECTIONS = {
  posts: { title: "Posts", draw: searchSection },
  review: { title: "Review untagged", draw: reviewSection },
};

export function libraryPage(choices, section) {
  const head = { title: "Library", text: "One user's posts, private ones included." };
  return userPage(head, choices, (user) => sectioned("library", SECTIONS, section, { ...choices, user }));
}
