# A campaign in four shards. It needs an image with the program in it, a Secret with the variables,
# and a volume that several pods can write. Once it is complete, run this on the same volume:
#
#   hippothesis merge /reports/shard-* --out /reports/merged
apiVersion: batch/v1
kind: Job
metadata:
  name: hippothesis
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 300   # for the cleanup after SIGTERM
      containers:
        - name: hippothesis
          image: registry.invalid/hippothesis
          command: [bash, -c]
          args:
            - |
              let shard=JOB_COMPLETION_INDEX+1
              hippothesis campaign --profile thorough --seed 7 --max-time 600 \
                --shard $shard/4 --out /reports/shard-$shard &
              trap 'kill $!; wait $!' TERM
              wait $! || [ $? = 1 ]   # findings are for `merge` to report
          envFrom:
            - secretRef: {name: hippothesis}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: hippothesis-reports}
