const and = new Intl.ListFormat('en');

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const listOf = (names: string[]): string => and.format(names);
