// Lets the page load, draw and encode pictures, as Desktop does to every image that it handles.
/// <reference lib="dom" />
import { resolveObjectURL } from 'node:buffer';
import { createRequire } from 'node:module';

interface Picture {
  width: number;
  height: number;
}

interface Surface extends Picture {
  getContext(kind: '2d'): { drawImage: (picture: Picture | undefined, ...place: number[]) => void };
  toBuffer(type: string): Buffer<ArrayBuffer>;
}

interface Skia {
  createCanvas: (width: number, height: number) => Surface;
  loadImage: (bytes: Buffer) => Promise<Picture>;
}

const { createCanvas, loadImage } = createRequire(import.meta.url)('@napi-rs/canvas') as Skia;

// The page replaces this global, after this module has loaded.
const NodeEvent = Event;

/** What each loaded `img` and each `canvas` holds. */
const pictures = new WeakMap<Element, Picture>();

function surfaceOf(canvas: HTMLCanvasElement): Surface {
  const { width, height } = canvas;
  const known = pictures.get(canvas);
  if (known?.width === width && known.height === height) return known as Surface;
  const surface = createCanvas(width, height);
  const context = surface.getContext('2d');
  const draw = context.drawImage.bind(context);
  context.drawImage = (element, ...place) =>
    draw(pictures.get(element as HTMLImageElement), ...place);
  pictures.set(canvas, surface);
  return surface;
}

/** `read` fetches the URLs that Desktop's main process serves. */
export function drawImages(read: (url: string) => Promise<ArrayBuffer>): void {
  async function load(image: HTMLImageElement, url: string): Promise<void> {
    const [, inline] = /^data:.*?;base64,(.*)/.exec(url) ?? [];
    const bytes = inline
      ? Buffer.from(inline, 'base64')
      : Buffer.from(await (resolveObjectURL(url)?.arrayBuffer() ?? read(url)));
    const picture = await loadImage(bytes);
    pictures.set(image, picture);
    Object.assign(image, { width: picture.width, height: picture.height });
  }

  const natural = (side: keyof Picture): PropertyDescriptor => ({
    get(this: HTMLImageElement) {
      return pictures.get(this)?.[side] ?? 0;
    },
  });
  // React sets the attribute instead, so what is only on display is never decoded.
  Object.defineProperties(HTMLImageElement.prototype, {
    naturalWidth: natural('width'),
    naturalHeight: natural('height'),
    src: {
      set(this: HTMLImageElement, url: string) {
        this.setAttribute('src', url);
        load(this, url).then(
          () => this.dispatchEvent(new Event('load')),
          () => this.dispatchEvent(new Event('error')),
        );
      },
    },
  });
  Object.assign(HTMLCanvasElement.prototype, {
    getContext(this: HTMLCanvasElement, kind: string) {
      return kind === '2d' ? surfaceOf(this).getContext(kind) : null;
    },
    toDataURL: () => 'data:,',
    toBlob(this: HTMLCanvasElement, done: BlobCallback, type = 'image/png') {
      done(new Blob([surfaceOf(this).toBuffer(type)], { type }));
    },
  });
  // jsdom's reader takes only jsdom's blobs, and Desktop needs the methods of Node's.
  Object.assign(globalThis, { FileReader: BlobReader });
}

class BlobReader extends EventTarget {
  result: ArrayBuffer | undefined;
  onload: ((event: { target: BlobReader }) => void) | undefined;
  onloadend: (() => void) | undefined;

  readAsArrayBuffer(blob: Blob): void {
    void blob.arrayBuffer().then((bytes) => {
      this.result = bytes;
      this.onload?.({ target: this });
      this.onloadend?.();
      this.dispatchEvent(new NodeEvent('loadend'));
    });
  }
}
