"""What becomes of each keyword of an ssh config, and at which step of a login it matters."""

from enum import Enum, auto


class Step(Enum):
    REACH = auto()
    ALGORITHMS = auto()
    HOST_KEY = auto()
    LOGIN = auto()


def _at(step: Step, keywords: str) -> dict[str, Step]:
    return dict.fromkeys(keywords.split(), step)


# Given to ssh as `ssh -G` prints them.
COPIED = {
    **_at(Step.REACH, "AddressFamily BindAddress BindInterface ConnectionAttempts IPQoS RekeyLimit TCPKeepAlive"),
    **_at(Step.ALGORITHMS, "Compression GSSAPIKeyExchange GSSAPIKexAlgorithms RequiredRSASize"),
    **_at(Step.HOST_KEY, "CASignatureAlgorithms HostKeyAlias"),
    **_at(
        Step.LOGIN,
        """GSSAPIAuthentication GSSAPIClientIdentity GSSAPIServerIdentity GSSAPITrustDNS HostbasedAcceptedAlgorithms
        HostbasedAuthentication IdentitiesOnly KbdInteractiveAuthentication KbdInteractiveDevices
        PasswordAuthentication PreferredAuthentications PubkeyAuthentication""",
    ),
}
LIBRARIES = _at(Step.LOGIN, "PKCS11Provider SecurityKeyProvider")
# ntm works these out itself. Some are older names of those above.
_RESOLVED = {
    **_at(
        Step.REACH,
        """CanonicalDomains CanonicalizeFallbackLocal CanonicalizeHostname CanonicalizeMaxDots
        CanonicalizePermittedCNAMEs HostName Port ProxyJump""",
    ),
    **_at(Step.ALGORITHMS, "Ciphers HostKeyAlgorithms KexAlgorithms MACs"),
    **_at(Step.HOST_KEY, "GlobalKnownHostsFile RevokedHostKeys UserKnownHostsFile"),
    **_at(
        Step.LOGIN,
        """CertificateFile ChallengeResponseAuthentication HostbasedKeyTypes IdentityAgent IdentityFile
        PubkeyAcceptedAlgorithms PubkeyAcceptedKeyTypes UseKeychain User""",
    ),
}
_DROPPED = {
    **_at(Step.REACH, "ProxyUseFdpass VersionAddendum"),
    **_at(Step.HOST_KEY, "KnownHostsCommand NoHostAuthenticationForLocalhost StrictHostKeyChecking VerifyHostKeyDNS"),
    **_at(Step.LOGIN, "ControlPath"),  # plain ssh may ride on a connection that is logged in already
}
# Whether they apply or not, they make no login fail that would succeed.
_HARMLESS = """AddKeysToAgent BatchMode ChannelTimeout CheckHostIP ClearAllForwardings ConnectTimeout ControlMaster
    ControlPersist DynamicForward EnableEscapeCommandline EscapeChar ExitOnForwardFailure FingerprintHash
    ForkAfterAuthentication ForwardAgent ForwardX11 ForwardX11Timeout ForwardX11Trusted GatewayPorts
    GSSAPIDelegateCredentials GSSAPIRenewalForcesRekey HashKnownHosts IgnoreUnknown Include LocalCommand LocalForward
    LogLevel LogVerbose NumberOfPasswordPrompts ObscureKeystrokeTiming PermitLocalCommand PermitRemoteOpen Protocol
    RemoteForward SendEnv ServerAliveCountMax ServerAliveInterval StdinNull StreamLocalBindMask StreamLocalBindUnlink
    SyslogFacility Tag Tunnel TunnelDevice UpdateHostKeys UseRoaming VisualHostKey WarnWeakCrypto XAuthLocation"""

_TAKEN_OVER = {keyword.lower(): step for keyword, step in (COPIED | LIBRARIES | _RESOLVED).items()}
_STEPS = _TAKEN_OVER | {keyword.lower(): step for keyword, step in _DROPPED.items()}
_NEVER_MATTERS = frozenset(_HARMLESS.lower().split())


def is_taken_over(keyword: str) -> bool:
    return keyword.lower() in _TAKEN_OVER


def can_matter(keyword: str, step: Step) -> bool:
    """One that is not listed can matter at any step, and so can one that leads to another host."""
    keyword = keyword.lower()
    return keyword not in _NEVER_MATTERS and _STEPS.get(keyword, Step.REACH) in (step, Step.REACH)
