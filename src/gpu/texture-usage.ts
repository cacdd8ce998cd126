// The flags of GPUTextureUsage. As a module's constants, unlike an object's fields, a bundler inlines them.

export const COPY_SRC = 0x01;
export const COPY_DST = 0x02;
export const TEXTURE_BINDING = 0x04;
export const STORAGE_BINDING = 0x08;
export const RENDER_ATTACHMENT = 0x10;
