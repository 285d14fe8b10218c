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
  /** To a page of the app. */
  link?: { label: string; to: string };
}

let show: ((message: Message) => void) | undefined;
let lastId = 0;

/** Says that something happened. A `bad` one stays until it is dismissed. */
export function toast(text: string, tone: Tone = 'good', link?: Message['link']): void {
  show?.({ id: ++lastId, text, tone, link });
}

export const toastFailure = ({ message }: Error): void => toast(message, 'bad');

export function toastWarnings({ warnings }: { warnings: string[] }): void {
  for (const warning of warnings) toast(warning, 'warn');
}

export function Toaster({ navigate }: { navigate: (to: string) => unknown }): ReactNode {
  const [messages, setMessages] = useState<Message[]>([]);
  useEffect(() => {
    show = (message) => setMessages((shown) => [...shown, message]);
  }, []);
  return (
    <Toast.Provider>
      {messages.map(({ id, text, tone, link }) => (
        <Toast.Root
          key={id}
          className={`${styles.toast} ${tones[tone]}`}
          duration={tone === 'bad' ? Infinity : link ? 15_000 : 5000}
          onOpenChange={() => setMessages((shown) => shown.filter((message) => message.id !== id))}
        >
          <Toast.Description>{text}</Toast.Description>
          {link && (
            <Toast.Action asChild altText={link.label}>
              <Button size="small" onClick={() => navigate(link.to)}>
                {link.label}
              </Button>
            </Toast.Action>
          )}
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
