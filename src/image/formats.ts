/** Tells pictures from other files, and one format from another. */

/** Lossless formats come first, since the first is taken where a screenshot is there in several. */
const FORMATS = {
  PNG: { endings: ['.png'], magic: /^\x89PNG/ },
  // Two letters also begin a text, so the size of the second header is part of the signature.
  BMP: { endings: ['.bmp', '.dib'], magic: /^BM.{13}\0\0\0/s },
  WebP: { endings: ['.webp'], magic: /^RIFF.{4}WEBP/s },
  JPEG: { endings: ['.jpg', '.jpeg', '.jfif', '.jpe'], magic: /^\xff\xd8\xff/ },
};

export type Format = keyof typeof FORMATS;

/** Of the formats that are read. */
export const PICTURE_ENDINGS: readonly string[] = Object.values(FORMATS).flatMap(({ endings }) => endings);

/** What else capture tools and editors save. Such a file is found, so that the user can be told to convert it. */
export const FOREIGN_ENDINGS: readonly string[] =
  '.tga .tif .tiff .gif .pcx .dds .ppm .avif .heic .jxl .jxr .exr .qoi .psd'.split(' ');

export function endingAmong(endings: readonly string[], path: string): string | undefined {
  return endings.find((ending) => path.toLowerCase().endsWith(ending));
}

/** The name of a picture in any format, read or not. */
export const PICTURE_NAME = new RegExp(
  `\\.(${[...PICTURE_ENDINGS, ...FOREIGN_ENDINGS].map((each) => each.slice(1)).join('|')})$`,
  'i',
);

export function isNamedAsPicture(path: string): boolean {
  return PICTURE_NAME.test(path);
}

/** @param head the file's first bytes, one character each. Its name may be wrong, and does not count. */
export function formatOf(head: string): Format | undefined {
  return (Object.keys(FORMATS) as Format[]).find((format) => FORMATS[format].magic.test(head));
}
