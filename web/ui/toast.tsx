import { X } from 'lucide-react';
import { Toast } from 'radix-ui';
import { type ReactNode, useEffect, useState } from 'react';
import { Button } from './button.tsx';
import styles from './toast.module.css';
import tones from './tone.module.css';
import type { Tone } from './tone.ts';

interface Message {
  id: number;
  text: string;
  tone: Tone;
}

let show: ((message: Message) => void) | undefined;
let lastId = 0;

/** Says that something happened. A `bad` one stays until it is dismissed. */
export function toast(text: string, tone: Tone = 'good'): void {
  show?.({ id: ++lastId, text, tone });
}

export const toastFailure = ({ message }: Error): void => toast(message, 'bad');

export function toastWarnings({ warnings }: { warnings: string[] }): void {
  for (const warning of warnings) toast(warning, 'warn');
}

export function Toaster(): ReactNode {
  const [messages, setMessages] = useState<Message[]>([]);
  useEffect(() => {
    show = (message) => setMessages((shown) => [...shown, message]);
  }, []);
  return (
    <Toast.Provider>
      {messages.map(({ id, text, tone }) => (
        <Toast.Root
          key={id}
          className={`${styles.toast} ${tones[tone]}`}
          duration={tone === 'bad' ? Infinity : 5000}
          onOpenChange={() => setMessages((shown) => shown.filter((message) => message.id !== id))}
        >
          <Toast.Description>{text}</Toast.Description>
          <Toast.Close asChild>
            <Button variant="ghost" size="small" iconOnly aria-label="Dismiss">
              <X />
            </Button>
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className={styles.viewport} />
    </Toast.Provider>
  );
}
