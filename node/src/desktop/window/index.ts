// What the user sees of the layer in Signal Desktop's window.
/// <reference lib="dom" />
import { reasonOf } from './dom.ts';
import { type LayerOptions, LayerProtection } from './layer.ts';
import { overlay } from './overlay.ts';

/**
 * Shows the badge, the signs and the panel as soon as Desktop's page is there. It does nothing
 * without a page, and never throws: the layer must not depend on what is drawn.
 */
export function showWindow(options: LayerOptions): void {
  if (!('document' in globalThis)) return;
  try {
    overlay(window, new LayerProtection(options));
  } catch (error) {
    console.error(`pqwrap cannot show its signs: ${reasonOf(error)}`);
  }
}
