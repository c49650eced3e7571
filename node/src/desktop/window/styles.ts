// The window's style sheet. It is a string because only scripts are copied into Signal.
// Desktop's page supplies the font. Every colour has a contrast of 4.5 or more on its ground.
import { NARROW_CONTAINER, selectors } from './desktop-page.ts';

const theme = `
.pqwrap-root {
  --pq-text: #1b1b1b; --pq-dim: #5e5e5e; --pq-ground: #fff; --pq-fill: #f0f0f0; --pq-line: #dedede;
  --pq-accent: #1f56c9; --pq-accent-fill: #e8effd; --pq-solid: #2c6bed;
  --pq-good: #17692f; --pq-good-fill: #e3f4e7;
  --pq-warn: #7d4a00; --pq-warn-fill: #fff0cf;
  --pq-bad: #b3261e; --pq-bad-fill: #fdeceb;
  color: var(--pq-text); color-scheme: light;
  font-size: 13px; font-weight: 400; line-height: 18px; text-align: start; direction: ltr;
}
${selectors.darkPage} .pqwrap-root {
  --pq-text: #e9e9e9; --pq-dim: #b9b9b9; --pq-ground: #262626; --pq-fill: #3b3b3b; --pq-line: #4a4a4a;
  --pq-accent: #abc4f8; --pq-accent-fill: #1d2d50;
  --pq-good: #8fdba3; --pq-good-fill: #17361f;
  --pq-warn: #ffd27a; --pq-warn-fill: #43320f;
  --pq-bad: #ffaaa3; --pq-bad-fill: #40201e;
  color-scheme: dark;
}
.pqwrap-root, .pqwrap-root * { box-sizing: border-box; }
:where(.pqwrap-root) :is(p, h2, h3, ul) { margin: 0; padding: 0; font: inherit; }
:where(.pqwrap-root) button {
  margin: 0; padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer;
}
.pqwrap-root button:focus-visible { outline: 2px solid var(--pq-accent); outline-offset: 2px; }
.pqwrap-root[tabindex], .pqwrap-root [tabindex] { outline: none; }
.pqwrap-root [hidden] { display: none; }
.pqwrap-root strong, .pqwrap-title { font-weight: 600; }
.pqwrap-icon {
  flex: none; width: 16px; height: 16px;
  fill: none; stroke: currentColor; stroke-width: 1.4; stroke-linecap: round; stroke-linejoin: round;
}
.pqwrap-unseen {
  position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap;
}
/* A name is cut to one line, so that it cannot draw over the words around it or pose as them. */
.pqwrap-name {
  display: inline-block; max-width: min(100%, 15em); vertical-align: bottom;
  overflow: hidden; text-overflow: ellipsis; white-space: nowrap;
}
.pqwrap-words { flex: 1; min-width: 0; display: flex; flex-direction: column; gap: 2px; }
.pqwrap-root .pqwrap-hint { color: var(--pq-dim); font-size: 12px; line-height: 16px; }
.pqwrap-buttons { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 6px; }
.pqwrap-button {
  position: relative; flex: none; padding: 4px 12px; border: 1px solid transparent; border-radius: 14px;
  background: var(--pq-fill); font-weight: 500;
}
.pqwrap-primary { background: var(--pq-solid); color: #fff; }
.pqwrap-danger { background: #c9302a; color: #fff; }
.pqwrap-button:hover, .pqwrap-badge:hover { border-color: var(--pq-dim); }
[data-pqwrap-state], .pqwrap-summary { --pq-tone: var(--pq-dim); --pq-tint: var(--pq-fill); }
[data-pqwrap-state=inside], .pqwrap-is-inside { --pq-tone: var(--pq-accent); --pq-tint: var(--pq-accent-fill); }
[data-pqwrap-state=verified], .pqwrap-is-verified { --pq-tone: var(--pq-good); --pq-tint: var(--pq-good-fill); }
[data-pqwrap-state=attention], .pqwrap-is-attention { --pq-tone: var(--pq-warn); --pq-tint: var(--pq-warn-fill); }
`;

const narrowBadge = (within: string) => `
${within} .pqwrap-header { margin-inline: 0 6px; }
${within} .pqwrap-badge { padding: 0 8px 0 6px; }
${within} .pqwrap-label { font-size: 0; }
${within} .pqwrap-label::before { content: attr(data-short); font-size: 11px; }
`;

const badge = `
.pqwrap-header { position: relative; flex: none; margin-inline: 4px 12px; -webkit-app-region: no-drag; }
.pqwrap-badge {
  display: flex; align-items: center; gap: 5px; height: 28px; padding: 0 11px 0 8px;
  border: 1px solid transparent; border-radius: 14px; background: var(--pq-tint); color: var(--pq-tone);
  font-size: 12px; font-weight: 600; white-space: nowrap;
}
${narrowBadge(selectors.narrowHeader)}
${NARROW_CONTAINER} { ${narrowBadge(selectors.header)} }
`;

// Desktop scrolls to a new message before its sign is drawn, and stops following the conversation
// if it then finds itself above the bottom. So a row has room for its sign from the start.
const signs = `
.pqwrap-signed ${selectors.row}:has(${selectors.message}):not(:has(> .pqwrap-sign))::after {
  content: ''; display: block; height: 18px;
}
.pqwrap-sign { display: flex; min-height: 18px; padding-inline: 22px; direction: inherit; scroll-margin: 24px; }
.pqwrap-sign.pqwrap-ours { justify-content: flex-end; }
.pqwrap-sign.pqwrap-member { padding-inline-start: 58px; }
.pqwrap-passage {
  display: flex; gap: 4px; max-width: 85%; padding-bottom: 4px; direction: ltr;
  color: var(--pq-dim); font-size: 11px; line-height: 14px; user-select: none;
}
.pqwrap-passage .pqwrap-icon { width: 13px; height: 13px; margin-top: 0.5px; stroke-width: 1.5; }
[data-pqwrap-sign=inside] .pqwrap-passage { color: var(--pq-accent); }
:is([data-pqwrap-sign$=unread], [data-pqwrap-sign=unconfirmed], [data-pqwrap-sign=unreadable],
  [data-pqwrap-sign=disputed]) .pqwrap-passage { color: var(--pq-warn); font-weight: 600; }
/* A message of ours has no record for the moment that it takes to send. */
.pqwrap-ours[data-pqwrap-sign=unknown] { animation: pqwrap-late 1s step-end; }
@keyframes pqwrap-late { from { opacity: 0; } }
.pqwrap-refusal {
  display: flex; gap: 8px; max-width: 320px; margin: 0 -6px 8px; padding: 10px 12px; direction: ltr;
  border: 1px solid transparent; border-radius: 12px; background: var(--pq-bad-fill);
  font-size: 12px; line-height: 16px;
}
.pqwrap-refusal :is(.pqwrap-icon, strong) { color: var(--pq-bad); }
.pqwrap-refusal .pqwrap-button { background: var(--pq-ground); }
`;

const panel = `
.pqwrap-panel {
  position: fixed; inset: 56px 0 auto; margin: 0 auto; padding: 0; overflow: hidden;
  width: min(400px, 100vw - 16px); max-width: none; max-height: calc(100vh - 68px);
  border: 1px solid transparent; border-radius: 16px; background: var(--pq-ground);
  box-shadow: 0 8px 32px rgb(0 0 0 / 32%); -webkit-app-region: no-drag;
}
.pqwrap-panel[open] { display: flex; flex-direction: column; }
.pqwrap-panel::backdrop { background: rgb(0 0 0 / 40%); }
.pqwrap-top { display: flex; align-items: center; gap: 4px; padding: 12px 12px 8px 16px; }
.pqwrap-top h2 { flex: 1; min-width: 0; font-size: 15px; font-weight: 600; line-height: 20px; }
.pqwrap-icon-button { flex: none; display: grid; place-items: center; width: 28px; height: 28px; border-radius: 50%; }
.pqwrap-icon-button:first-child { margin-left: -8px; }
.pqwrap-icon-button:hover { background: var(--pq-fill); }
.pqwrap-panel .pqwrap-outcome:not(:empty) { padding: 0 16px 8px; color: var(--pq-dim); }
.pqwrap-panel .pqwrap-outcome.pqwrap-failed { color: var(--pq-bad); font-weight: 600; }
.pqwrap-body { display: flex; flex-direction: column; gap: 12px; padding: 4px 16px 16px; overflow-y: auto; }
.pqwrap-summary { display: flex; gap: 10px; padding: 12px; border-radius: 12px; background: var(--pq-tint); }
.pqwrap-summary .pqwrap-icon { width: 22px; height: 22px; color: var(--pq-tone); stroke-width: 1.2; }
.pqwrap-section { display: flex; flex-direction: column; gap: 8px; }
.pqwrap-section + .pqwrap-section { padding-top: 12px; border-top: 1px solid var(--pq-line); }
.pqwrap-section > .pqwrap-buttons { margin-top: 0; }
.pqwrap-section h3 { color: var(--pq-dim); font-size: 12px; font-weight: 600; }
.pqwrap-list { display: flex; flex-direction: column; gap: 10px; list-style: none; }
.pqwrap-item { display: flex; align-items: center; gap: 10px; }
.pqwrap-item:not(.pqwrap-device) > .pqwrap-words { display: block; }
.pqwrap-device { align-items: flex-start; }
.pqwrap-device > .pqwrap-icon { width: 18px; height: 18px; color: var(--pq-tone, var(--pq-dim)); }
.pqwrap-id { color: var(--pq-dim); font-size: 11px; font-weight: 400; white-space: nowrap; font-variant-numeric: tabular-nums; }
.pqwrap-status { color: var(--pq-tone, var(--pq-dim)); }
.pqwrap-person { display: flex; align-items: baseline; justify-content: space-between; gap: 8px; }
.pqwrap-person + .pqwrap-list { margin: 6px 0 2px 8px; }
.pqwrap-switch { display: flex; align-items: center; gap: 12px; width: 100%; border-radius: 6px; text-align: start; }
.pqwrap-track {
  flex: none; display: flex; flex-direction: row-reverse; align-items: center; justify-content: space-between;
  width: 52px; height: 24px; padding: 0 7px 0 3px; border: 1px solid var(--pq-dim); border-radius: 12px;
  color: var(--pq-dim); font-size: 11px; font-weight: 600;
}
.pqwrap-track::after { content: ''; border: 8px solid; border-radius: 50%; }
[aria-checked=true] > .pqwrap-track {
  flex-direction: row; padding: 0 3px 0 8px; border-color: var(--pq-solid); background: var(--pq-solid); color: #fff;
}
.pqwrap-phone { padding: 14px 12px; border: 1px solid var(--pq-line); border-radius: 12px; }
.pqwrap-bubble { display: inline-block; padding: 8px 12px; border-radius: 18px; background: var(--pq-fill); }
.pqwrap-number { display: grid; gap: 10px; padding: 12px 16px; border-radius: 12px; background: var(--pq-fill); }
.pqwrap-number > * { min-width: 0; }
.pqwrap-root .pqwrap-digits {
  display: grid; grid-template-columns: repeat(4, auto); justify-content: space-between; margin-top: 2px;
  font: 15px / 22px ui-monospace, monospace; letter-spacing: 0.04em; user-select: text;
}
.pqwrap-last { justify-content: flex-end; }
.pqwrap-last .pqwrap-button { padding: 6px 16px; border-radius: 16px; }
.pqwrap-notice {
  position: fixed; z-index: 10000; inset: auto 0 72px; display: flex; align-items: flex-start; gap: 10px;
  width: min(420px, 100vw - 16px); margin: 0 auto; padding: 12px 14px;
  border: 1px solid var(--pq-line); border-radius: 12px; background: var(--pq-ground);
  box-shadow: 0 8px 32px rgb(0 0 0 / 32%);
}
.pqwrap-notice > .pqwrap-icon { margin-top: 1px; color: var(--pq-warn); }
`;

export const styles = theme + badge + signs + panel;
