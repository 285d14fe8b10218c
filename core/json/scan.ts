const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const [OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = [0x5b, 0x5d, 0x7b, 0x7d];

/** Visits each bracket, comma and colon outside strings, with the depth after it. It builds nothing, and checks nothing. */
export function scanJson(text: string, visit: (offset: number, depth: number) => void): void {
  let depth = 0;
  let quoted = false;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) quoted = !quoted;
    else if (quoted) offset += code === BACKSLASH ? 1 : 0;
    else if (code === OPEN_LIST || code === OPEN_MAP) visit(offset, ++depth);
    else if (code === CLOSE_LIST || code === CLOSE_MAP) visit(offset, --depth);
    else if (code === COMMA || code === COLON) visit(offset, depth);
  }
}
