// Desktop's code knows Signal's real hosts, so it may run only where it can reach none.
import { readFileSync } from 'node:fs';

/** The names of the network interfaces in this process's namespace, up or down. */
function interfaces(): string[] {
  const rows = readFileSync('/proc/self/net/dev', 'utf8').matchAll(/^\s*(\S+):/gm);
  return [...rows].map(([, name = '']) => name);
}

/** Throws unless loopback is this process's only network interface. */
export function requireIsolation(): void {
  const others = interfaces().filter((name) => name !== 'lo');
  if (others.length === 0) return;
  throw new Error(
    `Desktop's code runs only in a network namespace with nothing but loopback, ` +
      `and this one has ${others.join(', ')}; use ./run desktop, which makes one`,
  );
}
