// The link to a room. It is all in the fragment, which the site's host never sees.

export interface Address {
  readonly relay: string;
  /** Whoever knows it can join. */
  readonly id: string;
}

/** Where `npm run relay` listens. */
export const DEFAULT_RELAY = 'ws://127.0.0.1:1234';

/** A relay's address as people type it: with http for ws, or with no scheme at all. */
export function relayOf(typed: string): string {
  const text = typed.trim();
  const scheme = location.protocol === 'https:' ? 'wss' : 'ws';
  const url = URL.parse(
    text.includes('://') ? text.replace(/^http/i, 'ws') : `${scheme}://${text}`,
  );
  if (!url || !['ws:', 'wss:'].includes(url.protocol)) {
    throw new Error(`“${text}” is not a relay's address. One looks like ${DEFAULT_RELAY}.`);
  }
  return `${url.origin}${url.pathname}`.replace(/\/$/, '');
}

export const linkTo = ({ relay, id }: Address): string =>
  new URL(`#${new URLSearchParams({ room: id, relay })}`, location.href).href;

export function addressInLocation(): Address | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [id, relay] = [fields.get('room'), fields.get('relay')];
  return id && relay ? { id, relay } : undefined;
}

/** The IndexedDB database that holds a room's document in this browser. */
export const databaseOf = ({ id }: Address): string => `texpatch-room ${id}`;
