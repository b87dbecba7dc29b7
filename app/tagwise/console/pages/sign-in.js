import { session, signIn } from "../api.js";
import { field, textInput } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { acting, problem } from "../ui/states.js";

export function signInPage(onSignedIn, message) {
  const key = textInput({ type: "password", required: true });
  key.value = session.secret ?? "";
  const outlet = h("div", message && problem(message));
  const onsubmit = acting(async () => {
    await signIn(key.value.trim());
    onSignedIn();
  }, outlet);
  return h(
    "form.card.sign-in",
    { onsubmit },
    h("header", h("div", h("h1", "Sign in"), h("p", "The key is kept in this tab until you close it."))),
    field("Key", key),
    outlet,
    h("button.primary", "Sign in"),
    h(
      "p.muted.small",
      "The first start of ",
      h("code", "tagwise serve"),
      " prints an admin key, and ",
      h("code", "tagwise keys"),
      " makes more.",
    ),
  );
}
