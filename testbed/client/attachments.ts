// Signal's attachments: AES-256-CBC and HMAC-SHA256, under a key that travels in Content.
import { createCipheriv, createDecipheriv, createHmac, hash, randomBytes } from 'node:crypto';
import type { Pointer } from '../content.ts';
import type { Bytes } from '../libsignal.ts';
import { fetchCdn, toBase64 } from './connection.ts';
import type { Context } from './context.ts';
import type { Table } from './database.ts';

const ivSize = 16;
const macSize = 32;
const halfKeySize = 32;

function mac(key: Bytes, bytes: Bytes): Buffer {
  return createHmac('sha256', key.subarray(halfKeySize)).update(bytes).digest();
}

function encrypt(key: Bytes, file: Bytes): Bytes {
  const iv = randomBytes(ivSize);
  const cipher = createCipheriv('aes-256-cbc', key.subarray(0, halfKeySize), iv);
  const body = Buffer.concat([iv, cipher.update(file), cipher.final()]);
  return Buffer.concat([body, mac(key, body)]);
}

function decrypt(key: Bytes, blob: Bytes): Bytes {
  const body = blob.subarray(0, -macSize);
  if (!mac(key, body).equals(blob.subarray(-macSize))) throw new Error('the attachment is damaged');
  const iv = body.subarray(0, ivSize);
  const cipher = createDecipheriv('aes-256-cbc', key.subarray(0, halfKeySize), iv);
  return Buffer.concat([cipher.update(body.subarray(ivSize)), cipher.final()]);
}

export class Attachments {
  readonly #context: Context;
  readonly #uploads: Table<Pointer>;

  constructor(context: Context) {
    this.#context = context;
    this.#uploads = context.database.table('upload');
  }

  /** As in Desktop, a file that was uploaded before keeps its place and its key. */
  async upload(file: Bytes, contentType: string): Promise<Pointer> {
    const name = hash('sha256', file);
    const pointer = this.#uploads.get(name) ?? (await this.#upload(file));
    await this.#context.database.transact(() => {
      this.#uploads.put(name, pointer);
    });
    return { ...pointer, contentType };
  }

  async download({ attachmentIdentifier, key }: Pointer): Promise<Bytes> {
    const name = attachmentIdentifier?.cdnKey;
    if (!name || !key) throw new Error('the attachment pointer is incomplete');
    const path = `/cdn3/attachments/${encodeURIComponent(name)}`;
    return decrypt(key, await fetchCdn(this.#context.endpoint, path));
  }

  async #upload(file: Bytes): Promise<Pointer> {
    const { chat, endpoint } = this.#context;
    const key = randomBytes(2 * halfKeySize);
    const body = encrypt(key, file);
    const form = await chat.getUploadForm({ uploadSize: BigInt(body.length) });
    const headers = {
      ...Object.fromEntries(form.headers),
      'Tus-Resumable': '1.0.0',
      'Upload-Length': String(body.length),
      'Upload-Metadata': `filename ${toBase64(form.key)}`,
      'Content-Type': 'application/offset+octet-stream',
    };
    await fetchCdn(endpoint, form.signedUploadUrl.pathname, { headers, body });
    return {
      attachmentIdentifier: { cdnKey: form.key },
      cdnNumber: form.cdn,
      key,
      size: file.length,
      digest: hash('sha256', body, 'buffer'),
    };
  }
}
