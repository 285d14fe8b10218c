export const scopeName = (namespace?: string): string => namespace ?? 'the whole cluster';
