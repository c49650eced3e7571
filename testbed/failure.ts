/** An error as plain data, which can cross between processes. */
export interface Failure {
  message: string;
  code: unknown;
  /** Where Desktop looks for an HTTP status, if `code` is not a number. */
  httpError?: { code?: unknown } | undefined;
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { message: String(error), code: undefined };
  const { message, code, httpError } = error as Error & Failure;
  return { message, code, ...(httpError && { httpError: { code: httpError.code } }) };
}

export function toError({ message, ...details }: Failure): Error {
  return Object.assign(new Error(message), details);
}
