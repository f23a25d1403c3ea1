# Stands in for the `haproxy` image, with its user, its configuration's path and its signal.
ARG TOOLS
FROM ${TOOLS}
USER haproxy
STOPSIGNAL SIGUSR1
CMD ["haproxy", "-W", "-db", "-f", "/usr/local/etc/haproxy/haproxy.cfg"]
