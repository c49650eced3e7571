import { Failure, Status } from '../failure.ts';
import { sha256 } from '../files.ts';

/** The folder in libsignal's that holds the layer. Its name changes with its content. */
export const LAYER_FOLDER = /^pqwrap-[0-9a-f]{16}$/;

/** What goes into libsignal's folder. */
export interface Layer {
  readonly hook: Buffer;
  readonly files: ReadonlyMap<string, Buffer>;
}

/**
 * A copy of Signal Desktop. One rename switches it between stock and hooked, so an interrupted
 * change leaves it working, with at most some unused files for `tidy`.
 */
export interface App {
  readonly kind: 'source checkout' | 'packaged app';
  readonly root: string;
  readonly version: string;
  /** The program that starts it, and the arguments that this needs. */
  readonly command: readonly [string, ...string[]];
  /** Every folder that a change writes to. */
  readonly folders: readonly string[];

  /** A file of libsignal's, as the app would see it. */
  read(path: string): Buffer | undefined;
  /** Throws if this build cannot take the layer, whatever its libsignal. */
  checkBuild(): void;
  /**
   * Lends a folder from which Node can load the app's libsignal, and makes it in `scratch` if need
   * be. Node looks for a missing module in every folder above, so others must not be able to write
   * to `scratch` or above it. That rules out /tmp.
   */
  withModules<T>(scratch: string, use: (folder: string) => T): T;
  /** The file that the layer displaces, or has displaced if the app is `hooked`. */
  original(hooked: boolean): Buffer | undefined;

  put(layer: Layer, hooked: boolean): void;
  /** Only for a hooked app. */
  restore(): void;
  /** Deletes what the installer left and the app does not use. `inUse` is the hook's folder. */
  tidy(inUse: string | undefined): void;
}

/** Tells one app's settings and launcher from another's. */
export function appId(root: string): string {
  return sha256(root).slice(0, 12);
}

export function unknownLayout(path: string, reason: string): Failure {
  return new Failure(
    Status.rejected,
    `unknown layout at ${path}: ${reason}`,
    'name the folder of a Signal Desktop source checkout, or the one that holds resources/app.asar',
  );
}

/** The name and version in a package.json, which must be Signal Desktop's. */
export function identify(root: string, { name, version }: Record<string, unknown>) {
  if (typeof name !== 'string' || !/^signal-desktop(-\w+)*$/.test(name)) {
    throw unknownLayout(root, "its package.json is not Signal Desktop's");
  }
  return { name, version: String(version) };
}
