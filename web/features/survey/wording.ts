export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const scopeName = (namespace?: string): string => namespace ?? 'the whole cluster';
