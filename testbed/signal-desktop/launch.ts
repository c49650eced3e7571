// What the driver tells an instance's two processes, through their environment.

/** How one instance is to run. */
export interface Launch {
  /** The built checkout, which is only read. */
  checkout: string;
  /** The instance's own folder with a libsignal, into which the installer may have put the layer. */
  app: string;
  /** Electron's per-user folders go here. */
  profile: string;
  /** A file for all that libsignal is given to encrypt. Without it nothing is recorded. */
  wiretap?: string | undefined;
}

export const LAUNCH_VARIABLE = 'PQWRAP_DESKTOP_LAUNCH';

/** The launch that this process belongs to. */
export function currentLaunch(): Launch {
  const text = process.env[LAUNCH_VARIABLE];
  if (text === undefined) throw new Error('only the driver starts this process');
  return JSON.parse(text) as Launch;
}
