// Decides what Desktop's `require` gives it. Nothing in the checkout is changed.
import Module from 'node:module';

type Load = (this: unknown, request: string, ...rest: unknown[]) => unknown;

/** From now on `replacement` answers each `require` first, and returns undefined to pass it on. */
export function replaceModules(replacement: (request: string) => unknown): void {
  const loader = Module as unknown as { _load: Load };
  const load = loader._load;
  loader._load = function (request, ...rest) {
    return replacement(request) ?? load.call(this, request, ...rest);
  };
}

const nothing = (): undefined => undefined;

/** `known`, with a method that does nothing for every name that it lacks. */
export function inert<T extends object>(known: T = {} as T): T {
  // `await` and module interop probe these names, and must find them absent.
  const absent = new Set<string | symbol>(['then', '__esModule', 'toJSON']);
  return new Proxy(known, {
    get: (target, name, receiver): unknown =>
      name in target || absent.has(name) || typeof name === 'symbol'
        ? Reflect.get(target, name, receiver)
        : nothing,
  });
}

/** A class whose objects do nothing. */
export function Inert(): object {
  return inert();
}
