/** An error as plain data, which can cross between processes. */
export interface Failure {
  message: string;
  code: unknown;
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { message: String(error), code: undefined };
  return { message: error.message, code: 'code' in error ? error.code : undefined };
}

export function toError({ message, code }: Failure): Error {
  return Object.assign(new Error(message), { code });
}
