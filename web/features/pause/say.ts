import { toast } from '#web/ui/toast.tsx';

export function sayWarnings({ warnings }: { warnings: string[] }): void {
  for (const warning of warnings) toast(warning, 'warn');
}

export const sayFailure = ({ message }: Error): void => toast(message, 'bad');
