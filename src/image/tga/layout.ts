// A TGA is a header, an identifier, a palette and texels. Version 2 adds an extension area and a footer.

export const HEADER_BYTES = 18;

/** Image types. Each has `RUN_LENGTH` added if its texels come in packets. */
export const [INDEXED, COLOUR, GREY, RUN_LENGTH] = [1, 2, 3, 8];

/** Bits of the header's last byte. Its lowest four count the bits of alpha. */
export const [FROM_RIGHT, FROM_TOP] = [0x10, 0x20];

/** A packet's first byte is its count less one. With this bit, one texel follows and is repeated. */
export const REPEATED = 0x80;
export const MAX_PACKET = 128;

/** The footer is the offsets of the extension area and of the developer's area, and then this. */
export const SIGNATURE = 'TRUEVISION-XFILE.\0';
export const FOOTER_BYTES = 8 + SIGNATURE.length;

export const EXTENSION_BYTES = 495;
/** Where the extension area has the tags that are kept. Each is a fraction of two 16-bit numbers. */
export const TAG_PLACES = { aspectRatio: 474, gamma: 478 } as const;
export const TAG_BYTES = 4;
/** Where it says what the fourth channel means, and two of the meanings. */
export const ALPHA_TYPE = 494;
export const [NO_ALPHA, STRAIGHT_ALPHA] = [0, 3];
