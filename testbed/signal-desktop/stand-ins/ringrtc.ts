// Stands in for RingRTC's native half, which only its install script can download. No call can be
// made. Node is told to load this first, so that Desktop's worker threads get it too.
import { inert, replaceModules } from './modules.ts';

replaceModules((request) =>
  request.includes('/libringrtc-') ? inert({ callEndpointPropertyKey: 'callEndpoint' }) : undefined,
);
