import create from '@jsquash/jpeg/codec/enc/mozjpeg_enc.js';
import { serveEncoder } from '../wasm/thread.ts';

serveEncoder(create);
