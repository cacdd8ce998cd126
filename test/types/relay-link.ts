import { RelayLink } from 'texpatch/sync';
import type { WebsocketProvider } from 'y-websocket';

/** y-websocket's provider must fit the structural type, which is written without importing it. */
export const linkOf = (provider: WebsocketProvider): RelayLink => new RelayLink(provider);
