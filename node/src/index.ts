export { Device } from './device.ts';
export { PqwrapError, type ErrorCode } from './error.ts';
export type * from './linking.ts';
export { armor, dearmor, inspect, seal, sealStream, version } from './message.ts';
export type { Destination, Source, StreamOptions } from './streams.ts';
export type * from './types.ts';
