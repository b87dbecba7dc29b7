// A constructed sheet needs no exception in the host page's content security policy.

export const sheet = new CSSStyleSheet();

sheet.replaceSync(`
:host {
  display: block;
  --_accent: var(--tagwise-accent, light-dark(#0f766e, #5ecfbf));
  --_background: var(--tagwise-background, Field);
  --_border: var(--tagwise-border, color-mix(in srgb, currentColor 35%, transparent));
  --_muted: var(--tagwise-muted, color-mix(in srgb, currentColor 68%, transparent));
  --_radius: var(--tagwise-radius, 8px);
  --_tint: color-mix(in srgb, var(--_accent) 13%, transparent);
}
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
button, input { font: inherit; color: inherit; background: none; border: 0; margin: 0; padding: 0; }
button { cursor: pointer; }
fieldset { border: 0; margin: 0; padding: 0; min-width: 0; }
fieldset:disabled { opacity: 0.55; pointer-events: none; }

[part=box] {
  display: flex; flex-wrap: wrap; align-items: center; gap: 0.3em; padding: 0.35em;
  color: var(--tagwise-text, FieldText); background: var(--_background);
  border: 1px solid var(--_border); border-radius: var(--_radius); cursor: text;
}
[part=box]:focus-within { outline: 2px solid var(--_accent); outline-offset: -1px; }
[part=input] { flex: 1 0 7em; width: 0; padding: 0.2em 0.4em; outline: 0; }
[part=input]::placeholder { color: var(--_muted); opacity: 0.8; }
[part=tag] { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
:host(:invalid:not([required])) [part=box] { border-color: light-dark(#b3362b, #f59a8f); }

[part=chips] { display: contents; }
[part=chip] {
  display: flex; max-width: 100%; padding-inline-start: 0.6em; align-items: center;
  color: var(--_accent); background: var(--_tint); border-radius: calc(var(--_radius) * 0.7); font-weight: 500;
}
[part=remove] { flex: none; width: 1.75em; height: 1.85em; border-radius: inherit; }
[part=remove]:hover { background: var(--_tint); }
[part=remove]:focus-visible { outline: 2px solid var(--_accent); }

:host([readonly]) [part=remove] { display: none; }
:host([readonly]) [part=chip] { padding: 0.175em 0.6em; }

/* The list lies in the flow of the page, where it can cover nothing. */
.offers, .completions { display: flex; flex-wrap: wrap; gap: 0.35em; margin-top: 0.5em; }
:is(.offers, .completions) > * {
  display: flex; align-items: baseline; gap: 0.35em; max-width: 100%; padding: 0.2em 0.7em; cursor: pointer;
  border: 1px dashed var(--_border); border-radius: calc(var(--_radius) * 0.7);
  > :first-child { display: flex; align-items: baseline; gap: 0.5em; min-width: 0; }
  &:hover, &[part~=active] { background: var(--_tint); }
  &[part~=active] { outline: 2px solid var(--_accent); outline-offset: -2px; }
}
.offers > [part]::before { content: "+"; color: var(--_accent); }
.completions > [part] { border-style: solid; }
.completions :is([part=reason], [part=score]) { display: none; }
[part=reason] { color: var(--_muted); }
[part=reason], [part=score] { font-size: 0.9em; font-variant-numeric: tabular-nums; }
[part=new] { flex: none; padding: 0 0.55em; border-radius: 1em; color: var(--_accent); background: var(--_tint); font-size: 0.8em; }

:host([explain]) .offers { flex-flow: column; gap: 0; }
:host([explain]) .offers > * {
  display: grid; grid-template: "add tag bar score" "add reason bar score" / 1em minmax(0, 1fr) min(18%, 6em) 2.6em;
  align-items: center; gap: 0 0.7em; padding: 0.42em 0.6em; border: 0; text-align: start;
  &::before { grid-area: add; font-size: 1.15em; }
  &::after {
    content: ""; grid-area: bar; height: 6px; border-radius: 3px;
    background: linear-gradient(to right, var(--_accent) calc(var(--score) * 100%), var(--_tint) 0);
  }
  > :first-child { grid-area: tag; font-weight: 550; }
  [part=reason] { grid-area: reason; overflow-wrap: anywhere; }
  [part=score] { grid-area: score; text-align: end; }
}

[part=status] { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
@media (forced-colors: active) {
  [part=chip] { outline: 1px solid; }
}
`);
