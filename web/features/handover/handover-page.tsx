import { useQuery } from '@tanstack/react-query';
import { ClipboardCopy, Download, Radar, RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useSearchParams } from 'react-router';
import type { Handover } from '#core/api/handover.ts';
import { reportOf, USUAL_SHIFT } from '#core/handover/report.ts';
import { call } from '#web/api/call.ts';
import type { Scope } from '#web/api/survey.ts';
import { Button } from '#web/ui/button.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { saveFile } from '#web/ui/save-file.ts';
import { Select } from '#web/ui/select.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { Time } from '#web/ui/time.tsx';
import { toast } from '#web/ui/toast.tsx';
import { DocumentView } from './document-view.tsx';
import styles from './handover.module.css';

const SHIFTS = ['1h', '4h', '8h', USUAL_SHIFT, '24h', '3d', '7d'];

async function copy({ markdown }: Handover): Promise<void> {
  try {
    await navigator.clipboard.writeText(markdown);
    toast('Copied the report as Markdown.');
  } catch (error) {
    toast(`Not copied. ${error instanceof Error ? error.message : ''}`, 'bad');
  }
}

function download({ markdown, namespace, to }: Handover): void {
  const name = `handover-${namespace ?? 'cluster'}-${to.slice(0, 16).replace(':', '')}Z.md`;
  saveFile(name, `${markdown}\n`, 'text/markdown');
}

export function HandoverPage({ context, namespace }: Scope): ReactNode {
  const [params, setParams] = useSearchParams();
  const since = params.get('since') ?? USUAL_SHIFT;
  // As on the Overview, a whole cluster is scanned only on request.
  const [askedFor, setAskedFor] = useState<string>();
  const enabled = namespace !== undefined || askedFor === context;
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [context, 'handover', namespace, since],
    queryFn: ({ signal }) => call(context, 'GET /handover', { query: { namespace, since }, signal }),
    enabled,
    // It holds still while it is read, and is never one from an earlier visit.
    staleTime: Infinity,
    gcTime: 0,
  });
  const report = error ? undefined : data;
  return (
    <>
      <PageHeader
        title="Handover"
        details={
          report && (
            <span>
              written <Time value={report.to} />
            </span>
          )
        }
        actions={
          <>
            <Select
              label="Changes of the last"
              value={since}
              options={[...new Set([...SHIFTS, since])].map((value) => ({ value, label: `Last ${value}` }))}
              onChange={(value) => setParams({ since: value }, { replace: true })}
            />
            <Button disabled={!enabled || isFetching} onClick={() => void refetch()}>
              <RefreshCw />
              Refresh
            </Button>
            <Button disabled={!report} onClick={() => report && download(report)}>
              <Download />
              Download
            </Button>
            <Button variant="primary" disabled={!report} onClick={() => report && void copy(report)}>
              <ClipboardCopy />
              Copy Markdown
            </Button>
          </>
        }
      />
      {report ? (
        <div className={styles.page} aria-busy={isFetching}>
          <DocumentView context={context} document={reportOf(report)} />
        </div>
      ) : error ? (
        <FailureState error={error} onRetry={refetch} />
      ) : enabled ? (
        <LoadingState label="Reading pauses, fixes and changes…" />
      ) : (
        <EmptyState
          icon={Radar}
          title="A report on all namespaces"
          action={<Button onClick={() => setAskedFor(context)}>Scan the whole cluster</Button>}
        >
          It lists the metadata of each kind, and writes nothing. For a lighter one, choose a namespace.
        </EmptyState>
      )}
    </>
  );
}
