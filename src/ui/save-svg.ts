import { download } from './download';

const PIXEL_RATIO = 2;

async function toPng(markup: string, width: number, height: number): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * PIXEL_RATIO, height * PIXEL_RATIO);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/png' });
}

/** Saves a drawing that has its own size and colours, and takes none from the page's styles. */
export async function saveSvg(svg: SVGSVGElement, name: string, format: 'png' | 'svg'): Promise<void> {
  const markup = new XMLSerializer().serializeToString(svg);
  if (format === 'svg') download(`${name}.svg`, markup, 'image/svg+xml');
  else download(`${name}.png`, await toPng(markup, svg.width.baseVal.value, svg.height.baseVal.value), 'image/png');
}
