# Stands in for a Java operator: opens a watch with the pod's account, and if that is
# refused, logs the API server's answer as fabric8's client does and exits.
account=/var/run/secrets/kubernetes.io/serviceaccount
path=/apis/kafka.strimzi.io/v1alpha1/namespaces/$(cat $account/namespace)/kafkamirrormakers

echo "INFO  Main:70 - ClusterOperator is starting"
sleep 2

# Busybox's wget drops the body of a refusal.
printf 'GET %s?watch=true&timeoutSeconds=1 HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n' "$path" "$(cat $account/token)" >/dev/shm/request
nc "$KUBERNETES_SERVICE_HOST" "$KUBERNETES_SERVICE_PORT" -e sh -c 'exec ssl_client -s 3 3<&0 </dev/shm/request >/dev/shm/response'

case $(head -n 1 /dev/shm/response) in
  *" 403 "*)
    message=$(sed -n 's/.*"message":"\(.*\)","reason".*/\1/p' /dev/shm/response | sed 's/\\"/"/g')
    echo "WARN  WatchConnectionManager:185 - Exec Failure: HTTP 403, Status: 403 - $message"
    echo "java.net.ProtocolException: Expected HTTP 101 response but was '403 Forbidden'"
    exit 1
    ;;
  # The request is authorised before the API server finds that it has no such CRD.
  *" 200 "* | *" 404 "*) exec sleep 3600 ;;
  *) echo "no answer from the API server" && exit 2 ;;
esac
