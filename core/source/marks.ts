import { isFailure } from '#core/api/failure.ts';
import type { Json } from '#core/json/value.ts';

export type Markable = string | number | bigint | boolean;

/** Fits 32 bits, as a count of replicas must. */
const FIRST_NUMBER = 1_917_000_000;
/** Text marks keep to the characters of a name and of an image's tag. */
const MARK = /(?::zq)?zq(\d+)qz|1917(\d{6})/g;

/** A failed render costs two more for each halving. */
const MAX_RENDERS = 13;

/** Unique marks for scalars. Where a mark comes out of a render is where its scalar went. */
export class Marks<Place> {
  readonly #marks: { place: Place; replaced: string }[] = [];
  readonly #isOn: (index: number) => boolean;

  /** Marks that are off are counted, and leave their values as they are. */
  constructor(isOn: (index: number) => boolean = () => true) {
    this.#isOn = isOn;
  }

  get size(): number {
    return this.#marks.length;
  }

  /** Text gains a mark at its end. A number or a boolean is replaced by a number. */
  add(value: Markable, place: Place): Markable {
    const isText = typeof value === 'string';
    const index = this.#marks.push({ place, replaced: isText ? '' : String(value) }) - 1;
    if (!this.#isOn(index)) return value;
    return isText ? `${value}zq${index}qz` : FIRST_NUMBER + index;
  }

  /** The mark goes into the tag, so that the image keeps the name by which it is selected. */
  addToImage(image: string, place: Place): Markable {
    if (/[:@][^/]*$/.test(image)) return this.add(image, place);
    return this.#isOn(this.size) ? this.add(`${image}:zq`, place) : this.add(image, place);
  }

  /** The text as it would be without marks. */
  remove(text: string): string {
    return text.replaceAll(
      MARK,
      (found, inText?: string, asNumber?: string) =>
        this.#marks[Number(inText ?? asNumber)]?.replaced ?? found,
    );
  }

  /**
   * What set a value, given the same value from a render with marks. Of several that each wrote a part, such as
   * an image's name and tag, it is the one that wrote the end. Nothing if the marks changed the value itself.
   */
  placeOf(plain: Json | undefined, marked: Json | undefined): Place | undefined {
    if (typeof plain === 'object' || typeof marked === 'object') return undefined;
    const text = String(marked);
    // Programs differ on whether a block at the very end of a file has a last line break.
    if (text === String(plain) || this.remove(text).trimEnd() !== String(plain).trimEnd()) return undefined;
    let [place, end]: [Place | undefined, number] = [undefined, -1];
    for (const { 0: found, 1: inText, 2: asNumber, index } of text.matchAll(MARK)) {
      if (index > end || asNumber) place = this.#marks[Number(inText ?? asNumber)]?.place ?? place;
      end = index + found.length;
    }
    return place;
  }
}

/** Renders with all of `count` marks on. Where that fails, it tries each half, and in the end does without the rest. */
export async function renderByHalves<Result>(
  count: number,
  render: (isOn: (index: number) => boolean) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const ranges = count > 0 ? [{ from: 0, to: count }] : [];
  for (const [tried, { from, to }] of ranges.entries()) {
    if (tried === MAX_RENDERS) break;
    try {
      results.push(await render((index) => index >= from && index < to));
    } catch (error) {
      if (!isFailure(error, 'invalid')) throw error;
      const middle = (from + to) >>> 1;
      if (middle > from) ranges.push({ from, to: middle }, { from: middle, to });
    }
  }
  return results;
}
